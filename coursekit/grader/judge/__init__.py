"""Judges one notebook: points need evidence, and a failure without any is a question for the lecturer.

`examination` leads through the steps: `run` the notebook, gather `evidence`, `decide`, and `explain`.
`decide` is the whole rule, for a tutor's credit and for all or nothing.
"""
