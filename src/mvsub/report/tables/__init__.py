"""Tables: how cells are laid out, what each kind holds, and LaTeX and terminal output."""
