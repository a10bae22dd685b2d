"""Published quizzes: attempts, scores and grades."""
