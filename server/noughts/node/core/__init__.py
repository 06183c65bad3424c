"""How any stored value changes: a job joins its inbox, and once a tick the inboxes become one commit."""
