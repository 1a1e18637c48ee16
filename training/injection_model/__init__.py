"""Trains the embedded prompt-injection model. See docs/internals/model-card.md."""
