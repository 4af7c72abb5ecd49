# The data as it is.
{}
