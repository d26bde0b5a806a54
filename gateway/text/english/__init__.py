"""The rules that read English. Other packages reach them through `extractor` and `lexicon`."""
