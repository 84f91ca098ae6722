"""report.html: one page about a design or a run, which works offline."""
