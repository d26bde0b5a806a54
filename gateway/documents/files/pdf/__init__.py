"""PDFs, which hold only glyphs and lines at places: all structure is inferred from those."""
