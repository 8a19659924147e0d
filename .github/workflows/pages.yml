# Publishes the built page to GitHub Pages. docs/hosting.md has the one setting that it needs.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

# A deployment that has begun finishes, and only the newest of those that wait follows it.
concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
          cache: npm
      - name: Install and build
        run: npm ci
      - run: npm test
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist/page

  # Apart from the build, so that no dependency runs with the right to publish.
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - id: publish
        uses: actions/deploy-pages@v4
