"""Is one model really better than another? `evalkit.compare` and `evalkit.compare_folds`.

`models` checks the input of `compare`, `differences` finds its intervals, and `holdout` shows them.
`folds` does the same for a cross-validation. `pairs` holds what the two results share.
"""
