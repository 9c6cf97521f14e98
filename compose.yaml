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
      - RATEFIVE_PROXIES
    volumes:
      - data:/data

volumes:
  data:
