"""The rules that read English. `gateway.text.extractor` is the interface that they fill."""
