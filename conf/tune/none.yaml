# The method's parameters are used as they are set.
{}
