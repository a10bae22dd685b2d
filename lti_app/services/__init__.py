"""The application's business rules, which views, jobs and commands call.

Each layer imports only those before it: platforms, courses, authoring, quizzes, launch, admin.
"""
