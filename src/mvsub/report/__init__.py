"""Tables, tests of significance, figures and the HTML page, from records alone."""
