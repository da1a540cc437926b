from django.urls import include, path

from campaigns.accounts import urls as account_urls
from campaigns.views.archive import urls as archive_urls
from campaigns.views.console import urls as console_urls
from campaigns.views.generation import urls as generation_urls
from campaigns.views.house_rules import urls as house_rules_urls
from campaigns.views.images import urls as image_urls
from campaigns.views.imports import urls as import_urls
from campaigns.views.log import urls as log_urls
from campaigns.views.maps import urls as map_urls
from campaigns.views.player import urls as player_urls
from campaigns.views.player_link import show_player_link
from campaigns.views.prep import urls as prep_urls
from campaigns.views.rules import show_rules

campaign_urlpatterns = [
    *console_urls.campaign_urlpatterns,
    *prep_urls.campaign_urlpatterns,
    *map_urls.campaign_urlpatterns,
    *image_urls.campaign_urlpatterns,
    *log_urls.campaign_urlpatterns,
    *import_urls.campaign_urlpatterns,
    *generation_urls.campaign_urlpatterns,
    *house_rules_urls.campaign_urlpatterns,
    *archive_urls.campaign_urlpatterns,
    path("link/", show_player_link, name="player_link"),
    path("rules/", show_rules, name="rules"),
]

urlpatterns = [
    *account_urls.urlpatterns,
    *prep_urls.urlpatterns,
    *generation_urls.urlpatterns,
    *archive_urls.urlpatterns,
    path("c/<int:campaign_id>/", include(campaign_urlpatterns)),
    path(
        "p/<slug:code>/",
        include([*player_urls.urlpatterns, *log_urls.player_urlpatterns, *image_urls.player_urlpatterns]),
    ),
]
