"""Where rows come from: files, generators and bundled sets."""
