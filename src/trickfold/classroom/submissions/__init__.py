"""Discovery: from files, directories or an LMS download to a `Submission` for each student."""
