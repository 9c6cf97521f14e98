<?xml version="1.0" encoding="utf-8"?>
{# Atom, RFC 4287. It has no link to itself, because its address is a secret and entries get shared. #}
{% set picks_page = url_for("picks.page", _external=true) %}
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en">
  <id>{{ feed.id.urn }}</id>
  <title>This week’s five · Rate Five</title>
  <updated>{{ feed.updated.isoformat(timespec="seconds") }}</updated>
  <author><name>Rate Five</name></author>
  <link href="{{ picks_page }}"/>
  {% for entry in feed.entries %}
  <entry>
    <id>{{ feed.id_of(entry).urn }}</id>
    <title>Your five for the week of {{ entry.week.day }} {{ entry.week.strftime("%B %Y") }}</title>
    <updated>{{ entry.made_at.isoformat(timespec="seconds") }}</updated>
    <link href="{{ picks_page }}"/>
    <content type="xhtml">
      <div xmlns="http://www.w3.org/1999/xhtml">
        <ol>
          {% for film_id, pick in entry.picks.items() %}
          <li><a href="{{ url_for('films.page', film_id=film_id, _external=true) }}">{{ pick.title }}</a><br/>{{ pick.reason }}</li>
          {% endfor %}
        </ol>
      </div>
    </content>
  </entry>
  {% endfor %}
</feed>
