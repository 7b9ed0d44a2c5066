"""From a recording to decisions and the situations in which they were made."""
