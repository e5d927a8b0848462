"""A second look at the phrase that pocketsphinx picks: was it said, or was it talk that sounds like it?"""
