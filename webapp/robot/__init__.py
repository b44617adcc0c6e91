"""The robot of a question campaign: a trained VQA run, kept warm by the interactive worker."""
