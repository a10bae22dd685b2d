"""Request handling shared by all views: authorization, sessions, headers, limits and error pages."""
