"""What the text of a cell stands for: nothing, a number, a date or a word."""
