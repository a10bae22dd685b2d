"""A teacher's pages for quizzes and their results."""
