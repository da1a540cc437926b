from django.urls import URLPattern, URLResolver, path

from campaigns.views.maps import views

campaign_urlpatterns: list[URLPattern | URLResolver] = [
    path("map/", views.show_map_window, name="map_window"),
    path("sites/<slug:site_id>/print/", views.show_printable_map, name="map_print"),
    path("sites/<slug:site_id>/map.svg", views.download_map, name="map_download"),
]
