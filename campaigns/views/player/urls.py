from django.urls import path

from campaigns.views.player import atlas, pages

urlpatterns = [
    path("", pages.show_screen, name="player_screen"),
    path("map/", atlas.show_screen_window, name="player_map_window"),
    path("rules/", pages.show_rules, name="player_rules"),
    path("atlas/", atlas.show_atlas, name="player_atlas"),
    path("atlas/<int:site_number>/", atlas.show_atlas, name="player_atlas_site"),
    path("atlas/<int:site_number>/area/", atlas.show_atlas_area, name="player_atlas_area"),
    path("atlas/<int:site_number>/map/", atlas.show_atlas_window, name="player_atlas_window"),
]
