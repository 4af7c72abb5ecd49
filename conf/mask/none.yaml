# Nothing is hidden.
{}
