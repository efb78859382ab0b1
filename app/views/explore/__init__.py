"""The Explore page: one term, a pair of terms, or a list of them."""
