from django.urls import URLPattern, URLResolver, path

from campaigns.views.images import editor, handouts, responses

campaign_urlpatterns: list[URLPattern | URLResolver] = [
    path("sites/<slug:site_id>/image/", editor.show_editor, name="map_image"),
    path("sites/<slug:site_id>/image/upload/", editor.upload_image, name="map_image_upload"),
    path("sites/<slug:site_id>/image/terrain/", editor.show_terrain_groups, name="map_image_terrain"),
    path("sites/<slug:site_id>/image/edit/<str:operation_name>/", editor.run_operation, name="map_image_operation"),
    path("map-images/<slug:image_id>/<slug:version>.webp", responses.show_whole_image, name="map_image_file"),
    path("map-pieces/<slug:token>.webp", responses.show_preview_piece, name="map_piece"),
    path("handouts/", handouts.show_handouts, name="handouts"),
    path("handouts/new/", handouts.add_handout, name="add_handout"),
    path("handouts/<slug:handout_id>/delete/", handouts.delete_handout, name="delete_handout"),
    path("handouts/<slug:digest>.webp", handouts.show_handout_file, name="handout_file"),
]

player_urlpatterns: list[URLPattern | URLResolver] = [
    path("map-pieces/<slug:token>.webp", responses.show_player_piece, name="player_map_piece"),
    path("atlas/handouts/", handouts.show_player_handouts, name="player_handouts"),
    path("handouts/<slug:digest>.webp", handouts.show_player_handout_file, name="player_handout_file"),
]
