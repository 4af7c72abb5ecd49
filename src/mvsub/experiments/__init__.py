"""All that a run does, with no terminal: options → sweeps → plan → execute → results."""
