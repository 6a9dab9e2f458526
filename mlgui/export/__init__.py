"""Work on its way out: pictures, animations, tables, LaTeX and scripts."""
