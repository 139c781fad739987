"""Users' own files: networks in, GraphML out."""
