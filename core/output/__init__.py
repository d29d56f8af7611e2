"""From a graph to a picture or a file: layout, colours, the cloud and exports."""
