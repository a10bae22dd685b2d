"""The version of compiled data, which is part of its directory names."""

# Increment this when the format or the content of compiled data changes. The data is then rebuilt.
DATA_VERSION = 3
