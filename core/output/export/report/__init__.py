"""A report: one HTML file with the figure, the methods, the results and the works to cite."""
