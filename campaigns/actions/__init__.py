"""The write path: play actions, prep edits, and the journal that undoes both."""
