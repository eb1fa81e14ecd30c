"""The methods that the two papers compare against. Nothing else imports them."""
