"""One-off requests. An action never changes the scene: it replies with edits, which the browser applies."""
