"""The grader's side of the sandbox. It trusts no reply."""
