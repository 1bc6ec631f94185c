"""The kinds of task, as templates that draw their own numbers. The exam trainer is made of them."""
