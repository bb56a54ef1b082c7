"""Labelled data as a whole: its checks, its sizes, its splits and the folder that holds them."""
