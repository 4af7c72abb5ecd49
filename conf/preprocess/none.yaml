# The method gets the data as it is.
{}
