<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>Harbour House</title>
    <link>https://example.org/</link>
    <description>News of the house</description>
    <item><title>The roof café is open until ten all week</title></item>
    <item><title>Lift B is being serviced on Thursday morning</title></item>
    <item><title>New bicycle racks are ready in the courtyard</title></item>
    <item><title>The library has longer hours from next month</title></item>
  </channel>
</rss>
