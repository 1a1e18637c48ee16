"""Builds a corpus of honest files from pinned source packages. See docs/internals/model-card.md."""
