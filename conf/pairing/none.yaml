# Every row holds the views of one sample.
{}
