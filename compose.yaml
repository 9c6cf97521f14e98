services:
  ratefive:
    build: .
    init: true
    restart: unless-stopped
    ports:
      - "8000:8000"
    environment:
      # With no value here, each is passed on only when it is set in your shell or in .env.
      - RATEFIVE_ADMIN_PASSWORD
      - RATEFIVE_CONTACT
      - RATEFIVE_LETTERBOXD_URL
      - RATEFIVE_MOVIELENS_URL
      - RATEFIVE_PLEX_URL
      - RATEFIVE_PROXIES
      - RATEFIVE_SIGN_IN_FROM
      - RATEFIVE_SIGN_IN_HEADER
      - RATEFIVE_WIKIDATA_URL
      - RATEFIVE_WIKIPEDIA_URL
      - TZ
    volumes:
      - data:/data

volumes:
  data:
