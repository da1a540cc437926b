"""Changes to prep. Each function works on the context that `edits.edit_prep` yields."""
