"""What any program needs: errors, threads and clusters, progress, limits, files and the store."""
