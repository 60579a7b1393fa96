"""Reading runs after the fact: replay, summaries and the HTML report."""
