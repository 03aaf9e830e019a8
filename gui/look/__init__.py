"""The colours, the spacing and the icons that every screen takes its look from."""
