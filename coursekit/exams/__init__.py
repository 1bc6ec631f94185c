"""The kinds of task, and what is made of them: the trainer, the written exam and the Moodle quiz."""
