"""Planning a text's questions and building each one."""
